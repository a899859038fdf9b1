#!/bin/sh
# Builds a release into dist/: an archive and a wheel for each platform named, a .deb for each Linux one, and checksums.
# Needs Go, tar, zip, dpkg-deb, sha256sum, and Python with hatchling.
set -eu
cd "$(dirname "$0")/.."
umask 022

go=${GO:-go}
python=${PYTHON:-python3}
version=$(sed -n 's/^version = "\(.*\)"$/\1/p' python/pyproject.toml)
dist=$PWD/dist
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CGO_ENABLED=0

# stage fills a folder with what an archive holds.
stage() (
	export GOOS="$1" GOARCH="$2"
	mkdir -p "$3/deploy"
	"$go" build -trimpath -ldflags "-s -w -X main.stamped=v$version" -o "$3/" ./cmd/tandem
	deploy/notices.sh >"$3/NOTICES.txt"
	cp -R README.md CHANGELOG.md docs "$3/"
	cp -R deploy/helm deploy/systemd deploy/laptop.sh "$3/deploy/"
)

# debian packs a staged folder. The units are installed and left off, since they need certificates first.
debian() (
	staged=$2 root=$work/deb-$1
	mkdir -p "$root/DEBIAN" "$root/usr/bin" "$root/usr/lib/systemd/system" "$root/usr/share/doc/tandem" "$root/etc/tandem"
	cp "$staged/tandem" "$root/usr/bin/"
	cp -R "$staged/README.md" "$staged/CHANGELOG.md" "$staged/docs" "$staged/NOTICES.txt" \
		"$root/usr/share/doc/tandem/"
	for unit in deploy/systemd/*.service; do
		sed 's|=/usr/local/bin/|=/usr/bin/|' "$unit" >"$root/usr/lib/systemd/system/${unit##*/}"
	done
	install -m 600 deploy/systemd/tandem.env "$root/etc/tandem/"
	chmod 700 "$root/etc/tandem"
	for completion in bash:bash-completion/completions/tandem zsh:zsh/vendor-completions/_tandem \
		fish:fish/vendor_completions.d/tandem.fish; do
		"$work/tandem" completion "${completion%:*}" | install -D -m 644 /dev/stdin "$root/usr/share/${completion#*:}"
	done
	echo /etc/tandem/tandem.env >"$root/DEBIAN/conffiles"
	cat >"$root/DEBIAN/control" <<-END
		Package: tandem
		Version: $version
		Architecture: $1
		Maintainer: ${MAINTAINER:-The Tandem project}
		Installed-Size: $(du -sk "$root" | cut -f1)
		Recommends: ca-certificates
		Section: science
		Priority: optional
		Description: feature selection by floating search
		 Tandem trains and scores models on candidate subsets of features,
		 on one machine or on a cluster.
	END
	dpkg-deb --root-owner-group -Zgzip --build "$root" "$dist/tandem_${version}_$1.deb"
)

rm -rf "$dist"
mkdir "$dist"
"$go" build -trimpath -ldflags=-s -o "$work/tandem" ./cmd/tandem # for this machine, to print the completions
for platform in "$@"; do
	os=${platform%/*} arch=${platform#*/}
	name=tandem_${version}_${os}_$arch
	stage "$os" "$arch" "$work/$name"
	case $os in
	windows) (cd "$work" && zip -qr "$dist/$name.zip" "$name") ;;
	*) tar -C "$work" --owner=0 --group=0 -czf "$dist/$name.tar.gz" "$name" ;;
	esac
	(cd python && WHEEL_PROGRAM_DIR=$work/$name WHEEL_PLATFORM=$platform "$python" -m hatchling build -t wheel -d "$dist")
	if [ "$os" = linux ]; then debian "$arch" "$work/$name"; fi
done

(cd "$dist" && sha256sum -- * >"$work/SHA256SUMS")
mv "$work/SHA256SUMS" "$dist/"
ls "$dist"
