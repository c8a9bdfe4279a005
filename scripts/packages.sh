# Sourced by the other scripts. It installs what is missing, on Debian and its relatives, and says so.

# Building, rendering off-screen, and opening a window.
VIEWER_PACKAGES=(gcc libc6-dev libegl1 libegl-mesa0 libgl1-mesa-dri libgl1 libglx-mesa0 libx11-6 libx11-xcb1 libxcursor1
  libxi6 libxkbcommon-x11-0)

need_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian. If a step fails, install your system's equivalents of: $*" >&2
    return
  fi
  local package missing=() root=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing system packages: ${missing[*]}" >&2
  [ "$(id -u)" -eq 0 ] || root=(sudo)
  "${root[@]}" apt-get update -qq
  "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

need_rust() {
  local wanted have
  wanted=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
  command -v cargo >/dev/null || export PATH="${CARGO_HOME:-$HOME/.cargo}/bin:$PATH"
  have=$(cargo --version 2>/dev/null | cut -d' ' -f2) || true
  [ "$(printf '%s\n' "$wanted" "${have:-0}" | sort -V | head -1)" != "$wanted" ] || return 0
  echo "Installing Rust $wanted with rustup." >&2
  if ! command -v rustup >/dev/null; then
    need_packages curl ca-certificates
    curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path --default-toolchain none
    export PATH="${CARGO_HOME:-$HOME/.cargo}/bin:$PATH"
  fi
  rustup toolchain install "$wanted"
  export RUSTUP_TOOLCHAIN=$wanted
}

# The linters, and the libraries that the Python scripts import, go into target/ci-tools.
need_python_tools() {
  need_packages python3 python3-venv
  python3 -m venv target/ci-tools
  target/ci-tools/bin/pip install --quiet numpy ruff mypy maturin gymnasium matplotlib pedpy==1.5.1
}
