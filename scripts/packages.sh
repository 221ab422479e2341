# The Debian 12 packages that the scripts need, and a function that installs those that are missing.

build_packages=(
  g++ cmake ninja-build ccache pkgconf libcaf-dev libboost1.81-dev libboost-json1.81-dev
  libboost-url1.81-dev libspdlog-dev libfmt-dev libxbyak-dev libexpected-dev libssl-dev
  libcli11-dev libtomlplusplus-dev libedit-dev prometheus-cpp-dev libgtest-dev libgmock-dev
  librapidcheck-dev libbenchmark-dev
)
test_packages=(chromium curl openssl)
fuzz_packages=(clang-22 libclang-rt-22-dev llvm-22)
lint_packages=(clang-format clang-tidy-22 git)

install_missing() {
  local missing=() package as_root=()
  for package in "$@"; do
    dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null | grep -qx installed ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing: ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}
