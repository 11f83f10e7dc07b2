# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Debian packages of any suite and architecture, unpacked without touching the host's apt state.

host_arch() {
	dpkg --print-architecture
}

host_mirror() {
	# shellcheck disable=SC2016
	apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p
}

mirror() {
	local uri=${HWBP_MIRROR:-$(host_mirror)}

	if [[ -z $uri ]]; then
		host_apt update || true
		uri=$(host_mirror)
	fi
	[[ $uri ]] || die "apt knows no Debian mirror: set HWBP_MIRROR"
	echo "$uri"
}

write_apt_state() {
	local suite=$1 arch=$2 keys=/usr/share/keyrings/debian-archive-keyring.gpg uri

	uri=$(mirror)
	mkdir -p lists/partial archives/partial empty
	: >status
	printf "deb [signed-by=$keys] ${uri//%/%%} %s main\n" "$suite" "${suite%-backports}" |
		uniq >sources.list
	cat >apt.conf <<-END
		#clear APT::Architectures;
		#clear APT::Update;
		APT::Architecture "$arch";
		APT::Architectures { "$arch"; };
		APT::Default-Release "$suite";
		APT::Install-Recommends "false";
		APT::Sandbox::User "root";
		Acquire::Languages "none";
		Acquire::Retries "3";
		Dir::Cache "$PWD";
		Dir::Cache::pkgcache "pkgcache.bin";
		Dir::Etc::Preferences "$PWD/status";
		Dir::Etc::PreferencesParts "$PWD/empty";
		Dir::Etc::SourceList "$PWD/sources.list";
		Dir::Etc::SourceParts "$PWD/empty";
		Dir::State "$PWD";
		Dir::State::status "$PWD/status";
	END
}

# with_apt SUITE ARCH COMMAND [ARG...]: run COMMAND with that suite's state locked and current.
with_apt() {
	local APT_STATE=$CACHE/apt-$1-$2

	mkdir -p "$APT_STATE"
	{
		flock 8
		update_index "$1" "$2"
		"${@:3}"
	} 8>"$APT_STATE/in-use"
}

update_index() {
	if [[ ! $(find "$APT_STATE" -maxdepth 1 -name updated -mtime -1) ]]; then
		need_packages debian-archive-keyring
		say INDEX "$1 $2"
		(cd "$APT_STATE" && write_apt_state "$1" "$2")
		private apt-get update -qq --error-on=any >&2
		touch "$APT_STATE/updated"
	fi
}

private() {
	"$1" -c "$APT_STATE/apt.conf" "${@:2}"
}

# dependencies PACKAGE REGEX: its direct dependencies whose names match.
dependencies() {
	private apt-cache depends "$1" | sed -n 's/^ *|\?Depends: <\?\([^ :>]*\).*/\1/p' | grep -E "$2"
}

# unpack PACKAGE...: extract just these into the working directory.
unpack() {
	local deb

	say FETCH "$*"
	private apt-get download -qq "$@"
	for deb in *.deb; do
		dpkg-deb -x "$deb" .
		rm "$deb"
	done
}

# unpack_closure PACKAGE...: extract these and all that they depend on.
unpack_closure() {
	local deb link

	say FETCH "$*, with dependencies"
	mkdir -p .debs/partial
	private apt-get install -qq -y --download-only -o Dir::Cache::archives="$PWD/.debs" "$@"
	# shellcheck disable=SC2016
	printf '%s\0' .debs/*.deb | xargs -0 -P "$(nproc)" -I{} dpkg-deb -x {} .
	rm -rf .debs usr/share/{doc,info,locale,man}
	find . -type l -lname '/*' | while read -r link; do
		ln -sfn "$(realpath -ms --relative-to="${link%/*}" ".$(readlink "$link")")" "$link"
	done
}

# relocate ROOT DIR...: make the programs under each DIR use ROOT's loader and libraries.
relocate() {
	local root=$1 file host loader libraries

	need_packages patchelf
	host=$(uname -m)-linux-gnu
	libraries=$(printf '%s:' "$root"/{,usr/}lib/"$host" "$root/usr/lib")
	loader=$(find "$root" -path "*/lib/$host/ld-linux-*" -type f -print -quit)
	find "${@:2}" -type f -perm -u+x ! -name '*.so*' | while read -r file; do
		patchelf --print-interpreter "$file" &>/dev/null || continue
		patchelf --set-interpreter "$loader" "$file"
		patchelf --force-rpath --set-rpath "${libraries%:}" "$file"
	done
}
