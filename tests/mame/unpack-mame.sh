#!/bin/sh
# Unpacks the MAME of another Debian suite, with its libraries, for tests to take as MAME_EXE.
# It needs no root and changes nothing outside the folder.
set -eu
[ $# = 2 ] || { echo "Usage: $0 <suite, such as trixie or sid> <folder>" >&2; exit 1; }
suite=$1
mkdir -p "$2/apt/lists/partial" "$2/apt/archives/partial" "$2/root"
cd "$2"

mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
[ -n "$mirror" ] || { echo "apt knows no Debian mirror. Run apt-get update first." >&2; exit 1; }
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" > apt/sources.list
: > apt/status
private_apt() {
  apt-get -o Dir::Etc::SourceList="$PWD/apt/sources.list" -o Dir::Etc::SourceParts=- \
    -o Dir::State="$PWD/apt" -o Dir::State::status="$PWD/apt/status" -o Dir::Cache="$PWD/apt" "$@"
}
private_apt update
private_apt install --yes --download-only --no-install-recommends mame
for package in apt/archives/*.deb; do dpkg -x "$package" root; done
rm -r apt

cat > mame <<'END'
#!/bin/sh
usr=$(dirname "$(readlink -f "$0")")/root/usr
lib=$(dirname "$usr"/lib/*/libc.so.6)
# Where this file exists, the one in games/ is only a script that starts it.
program=$usr/lib/mame/mame
[ -f "$program" ] || program=$usr/games/mame
exec "$lib"/ld-linux*.so.* --library-path "$lib:$lib/pulseaudio" "$program" -hashpath "$usr/share/games/mame/hash" "$@"
END
chmod +x mame
echo "MAME $(./mame -version) is ready: MAME_EXE=$PWD/mame"
