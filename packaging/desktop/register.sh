#!/bin/sh
# Adds this bundle to the current user's menu and gives it the .fourfold file type. --remove undoes that.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/fourfold.desktop
type=$data/mime/packages/fourfold.xml
icon=$data/icons/hicolor/scalable/apps/fourfold.svg

case "${1:-}" in
--remove)
    rm -f "$entry" "$type" "$icon"
    outcome="is no longer in the menu"
    ;;
"")
    mkdir -p "${entry%/*}" "${type%/*}" "${icon%/*}"
    cp "$here/fourfold.xml" "$type"
    cp "$here/icon.svg" "$icon"
    # An entry's Exec line is unescaped twice: as a value, then as a command.
    program=$(printf '%s' "${here%/*}/fourfold" | sed 's/[\\"`$]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    { grep -v '^Exec=' "$here/fourfold.desktop"; printf 'Exec="%s" %%F\n' "$program"; } >"$entry"
    outcome="is in the menu, and opens .fourfold files"
    ;;
*)
    echo "usage: $0 [--remove]" >&2
    exit 2
    ;;
esac

if [ -d "${type%/*}" ] && command -v update-mime-database >/dev/null; then update-mime-database "$data/mime"; fi
if [ -d "${entry%/*}" ] && command -v update-desktop-database >/dev/null; then update-desktop-database "${entry%/*}"; fi
echo "fourfold $outcome."
