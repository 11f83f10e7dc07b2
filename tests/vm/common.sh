# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What every harness script starts with: paths, messages, host packages and the cache.

set -euo pipefail
shopt -s inherit_errexit nullglob
export LC_ALL=C

VM=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
# shellcheck disable=SC2034
TOP=$(realpath "$VM/../..")
CACHE=$(realpath -m "${HWBP_CACHE:-$HOME/.cache/hwbp}")

# The harness runs makes of its own, to which the caller's ARCH= or O= mean something else.
unset MAKEFLAGS MFLAGS MAKELEVEL MAKEOVERRIDES CROSS_COMPILE KDIR O

say() {
	printf '  %-8s%s\n' "$1" "${*:2}" >&2
}

die() {
	echo "hwbp: $*" >&2
	exit 1
}

# host_apt ARG...: the host's own apt-get.
host_apt() {
	local sudo=()

	if ((EUID)); then
		command -v sudo >/dev/null || die "as root, run: apt-get $*"
		sudo=(sudo)
	fi
	"${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600 \
		"$@" >/dev/null
}

# need_packages PACKAGE...: install on the host those that it lacks.
need_packages() {
	local package installed missing=()

	command -v dpkg-query >/dev/null || die "the test harness needs a Debian host"
	installed=$(dpkg-query -Wf '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
	for package; do
		grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
	done
	((${#missing[@]})) || return 0

	say INSTALL "${missing[*]}"
	# One unreachable repository fails the update, but need not fail the installation.
	(host_apt update) || true
	host_apt install -y --no-install-recommends "${missing[@]}"
}

# cached NAME COMMAND [ARG...]: print the path of a cache entry. On a miss, COMMAND first fills
# it, as its working directory. Entries hold their own path and so cannot be renamed into place:
# the stamp, written last and under the lock, is what makes one exist. An unfinished entry is
# started afresh, unless COMMAND has marked it .resumable.
cached() {
	local dir=$CACHE/$1

	if [[ ! -e $dir/.complete ]]; then
		mkdir -p "$CACHE/locks"
		(
			flock -n 9 || { say WAIT "for another process to make $1" && flock 9; }
			[[ ! -e $dir/.complete ]] || exit 0
			[[ -e $dir/.resumable ]] || rm -rf "$dir"
			mkdir -p "$dir"
			cd "$dir"
			"${@:2}" >&2
			touch "$dir/.complete"
		) 9>"$CACHE/locks/$1"
	fi
	echo "$dir"
}

# digest: a short name for standard input, so that a changed recipe makes a new cache entry.
digest() {
	sha256sum | cut -c1-8
}
