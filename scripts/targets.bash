# install_targets TARGET...: makes cargo able to build for them. Where rustup cannot fetch them, it
# puts conda-forge's toolchain on the PATH. For scripts that run from the project's root.
install_targets() {
    rustup target add "$@" && rustup component add clippy && return
    command -v micromamba >/dev/null || { echo "this needs rustup or micromamba" >&2; exit 2; }
    local toolchain=$PWD/target/conda-rust packages=(rust "${@/#/rust-std-}") action=create oldest
    [ ! -d "$toolchain/conda-meta" ] || action=install
    # Any version will do that is as new as Cargo.toml asks.
    oldest=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
    micromamba "$action" --yes --quiet --prefix "$toolchain" --channel conda-forge \
        "${packages[@]/%/>=$oldest}"
    export PATH=$toolchain/bin:$PATH
}
