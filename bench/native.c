/* native CORE ROM [OPTION VALUE]...: runs as many frames as each line of input says, and answers with a line. */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GET_CAN_DUPE = 3, SET_PIXEL_FORMAT = 10, GET_VARIABLE = 15, GET_LOG_INTERFACE = 27 };
enum { MOST_ROM_BYTES = 64 << 20 };

static char **options;
static void *core;

static long ignore(void) { return 0; }
static size_t take_sound(const short *samples, size_t frames) { return frames; }

static bool answer(unsigned command, void *data) {
  const char **variable = data;
  if (command == GET_CAN_DUPE) return *(bool *)data = true;
  if (command == GET_LOG_INTERFACE) return *(void **)data = ignore;
  for (char **option = options; command == GET_VARIABLE && *option; option += 2)
    if (!strcmp(option[0], variable[0])) return variable[1] = option[1];
  return command == SET_PIXEL_FORMAT;
}

static bool call(const char *name, void *argument) { return ((bool (*)(void *))dlsym(core, name))(argument); }

int main(int count, char **args) {
  FILE *rom = fopen(args[2], "rb");
  core = dlopen(args[1], RTLD_NOW);
  if (!rom || !core) return 1;
  options = args + 3;
  struct { const char *path; void *data; size_t size; const char *meta; } game = {args[2], malloc(MOST_ROM_BYTES)};
  game.size = fread(game.data, 1, MOST_ROM_BYTES, rom);

  call("retro_set_environment", answer);
  call("retro_set_video_refresh", ignore);
  call("retro_set_audio_sample", ignore);
  call("retro_set_audio_sample_batch", take_sound);
  call("retro_set_input_poll", ignore);
  call("retro_set_input_state", ignore);
  call("retro_init", NULL);
  if (!call("retro_load_game", &game)) return 1;

  void (*run)(void) = dlsym(core, "retro_run");
  for (int frames; scanf("%d", &frames) == 1; puts(""), fflush(stdout))
    while (frames--) run();
}
