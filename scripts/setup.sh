# shellcheck shell=bash
# Sourced by the other scripts. Each function installs only what is missing.

RUST_VERSION=1.95.0
SKERRY_CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/skerry
WINDOWS=x86_64-pc-windows-msvc
MINGW=x86_64-pc-windows-gnu

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# install_packages "APT NAMES" "DNF NAMES" "PACMAN NAMES"
install_packages() {
    local package missing=()
    if command -v apt-get >/dev/null; then
        for package in $1; do
            dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
        done
        [ ${#missing[@]} = 0 ] && return
        echo "Installing ${missing[*]}" >&2
        as_root apt-get update -qq >&2 &&
            as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y "${missing[@]}" >&2
    elif command -v dnf >/dev/null; then
        for package in $2; do rpm -q --whatprovides "$package" >/dev/null || missing+=("$package"); done
        [ ${#missing[@]} = 0 ] || as_root dnf install -y "${missing[@]}" >&2
    elif command -v pacman >/dev/null; then
        for package in $3; do pacman -T "$package" >/dev/null || missing+=("$package"); done
        [ ${#missing[@]} = 0 ] || as_root pacman -S --needed --noconfirm "${missing[@]}" >&2
    else
        echo "This system has no apt, dnf or pacman. Check that it has its own versions of: $1" >&2
    fi
}

install_rust() {
    PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
    local found
    found=$(rustc --version 2>/dev/null | cut -d ' ' -f 2) || true
    printf '%s\n' "$RUST_VERSION" "${found:-0}" | sort --version-sort --check=quiet && return
    if ! command -v rustup >/dev/null; then
        echo "Installing rustup" >&2
        install_packages "curl ca-certificates" curl curl
        curl --proto =https --tlsv1.2 -sSf https://sh.rustup.rs |
            sh -s -- -y --no-modify-path --default-toolchain "$RUST_VERSION" >&2
    fi
    rustup toolchain install "$RUST_VERSION" >&2
    PATH=$(dirname "$(rustup which --toolchain "$RUST_VERSION" cargo)"):$PATH
}

# What the game needs to build and to run.
install_game() {
    install_packages \
        "gcc libc6-dev pkg-config libasound2-dev libudev-dev libvulkan1 mesa-vulkan-drivers libopenxr-loader1
         libxkbcommon-x11-0 libx11-xcb1 libxcursor1 libxi6 libxrandr2" \
        "gcc pkgconf-pkg-config alsa-lib-devel systemd-devel vulkan-loader mesa-vulkan-drivers openxr-libs
         libxkbcommon-x11 libX11-xcb libXcursor libXi libXrandr" \
        "gcc pkgconf alsa-lib systemd-libs vulkan-icd-loader openxr libxkbcommon-x11 libxcursor libxi libxrandr"
    install_rust
    notice_new_content
}

# Cargo knows of each file that `src/main.rs` embeds, but not of one that has just been added beside them.
notice_new_content() {
    local root
    root=$(dirname "${BASH_SOURCE[0]}")/..
    find "$root"/{assets,shaders,xr-config} -type d -newer "$root/src/main.rs" -exec touch "$root/src/main.rs" \;
}

# A display and a GPU in software, and a way to type at them.
install_desktop() {
    install_packages "xvfb xdotool" "xorg-x11-server-Xvfb xdotool" "xorg-server-xvfb xdotool vulkan-swrast"
}

# install_root NAME PACKAGES: a Debian 13 with these and a desktop in software, whatever this system is.
# `scripts/in-root` runs commands in it.
install_root() {
    local root=$SKERRY_CACHE/$1 packages=$2,mesa-vulkan-drivers,xvfb,xdotool
    packages+=,libxkbcommon-x11-0,libx11-xcb1,libxcursor1,libxi6,libxrandr2
    install_packages "debootstrap debian-archive-keyring bubblewrap" "debootstrap bubblewrap" \
        "debootstrap debian-archive-keyring bubblewrap" || return
    [ "$(cat "$root.packages" 2>/dev/null)" = "$packages" ] && return

    echo "Installing $1 in $root, which takes a few minutes, once" >&2
    mkdir -p "$SKERRY_CACHE" && as_root rm -rf --one-file-system "$root" "$root.packages" || return
    if ! as_root debootstrap --variant=minbase --include="$packages" trixie "$root" >"$root.log" 2>&1; then
        tail -n 5 "$root.log" >&2
        return 1
    fi
    echo "$packages" >"$root.packages"
}

# The tests speak the packets of one version of Monado's remote driver. The root has no `-dev` package, as a
# player's system has none.
install_monado() {
    local runtime=monado-service,monado-cli,libopenxr1-monado,libopenxr-loader1
    install_root monado "$runtime,openxr-layer-corevalidation,vulkan-validationlayers,libasound2t64,libudev1"
}

# Rust's programs need Wine 9 or later.
install_wine() {
    install_root wine wine,wine64,x11-apps
}

# install_python REQUIREMENTS: puts them on the path, in an environment of their own.
install_python() {
    local root=$SKERRY_CACHE/python
    PATH=$root/bin:$PATH
    cmp -s "$1" "$root/requirements.txt" && return
    install_packages "python3 python3-venv" python3 python
    python3 -m venv "$root" && "$root/bin/pip" install --quiet --requirement "$1" >&2 &&
        cp "$1" "$root/requirements.txt"
}

# Rust's standard library for Windows, from rustup or else from conda-forge. Sets WINDOWS_SYSROOT.
install_windows_std() {
    local version
    version=$(rustc --version | cut -d ' ' -f 2)
    for WINDOWS_SYSROOT in "$(rustc --print sysroot)" "$SKERRY_CACHE/windows-$version"; do
        [ -d "$WINDOWS_SYSROOT/lib/rustlib/$WINDOWS" ] && return
    done
    if command -v micromamba >/dev/null; then
        micromamba create --yes --quiet --prefix "$WINDOWS_SYSROOT" --channel conda-forge \
            "rust-std-$WINDOWS=$version" >&2
    else
        WINDOWS_SYSROOT=$(rustc --print sysroot)
        rustup target add "$WINDOWS" >&2
    fi
}

# What a build for Windows needs. Adds to `build` what Cargo must be told.
install_mingw() {
    install_packages "g++-mingw-w64-x86-64-posix cmake make" "mingw64-gcc-c++ mingw64-winpthreads-static cmake make" \
        "mingw-w64-gcc cmake make"
    build+=(--target "$MINGW")
    [ -d "$(rustc --print sysroot)/lib/rustlib/$MINGW" ] && return
    if ! command -v micromamba >/dev/null; then
        rustup target add "$MINGW" >&2
        return
    fi
    # conda-forge has no standard library for MinGW, so it is built from its source.
    local version root
    version=$(rustc --version | cut -d ' ' -f 2)
    root=$SKERRY_CACHE/rust-src-$version
    [ -d "$root" ] || micromamba create --yes --quiet --no-deps --prefix "$root" --channel conda-forge "rust-src=$version" >&2
    export RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$root/lib/rustlib/src/rust/library
    build+=("-Zbuild-std=std,panic_unwind")
}
