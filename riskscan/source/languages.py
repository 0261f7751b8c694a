"""Which files are source code, and in what language. Importing this does not import lizard."""

from functools import lru_cache
from typing import NamedTuple

MAX_FILE_BYTES = 4 * 1024 * 1024
"""A larger file is not measured. The largest hand-written sources are about half of this."""


class Language(NamedTuple):
    name: str
    lizard_suffix: str | None
    """A suffix, with its dot, that selects lizard's reader; None where lizard has none."""
    line_comments: tuple[bytes, ...]
    """How a comment line starts once it is stripped."""
    is_header: bool = False


_SLASHES = (b"//", b"/*")
_HASH = (b"#",)
_DASHES = (b"--",)

_LANGUAGES = (
    (Language("C", ".c", _SLASHES), ".c"),
    (Language("C", ".h", _SLASHES, is_header=True), ".h"),
    (Language("C++", ".cpp", _SLASHES), ".cpp .cc .cxx .c++ .cppm .ixx .cu .hip .ino .metal"),
    (Language("C++", ".hpp", _SLASHES, is_header=True), ".hpp .hh .hxx .h++ .cuh .inl .ipp .tpp .tcc"),
    (Language("C#", ".cs", _SLASHES), ".cs .csx"),
    (Language("COBOL", ".cbl", (b"*>",)), ".cbl .cob .cobol"),
    (Language("Dart", ".dart", _SLASHES), ".dart"),
    (Language("Erlang", ".erl", (b"%",)), ".erl .escript"),
    (Language("Erlang", ".hrl", (b"%",), is_header=True), ".hrl"),
    (Language("F#", ".fs", (b"//", b"(*")), ".fs .fsx"),
    (Language("Fortran", ".f", (b"!",)), ".f .for .ftn .f77 .fpp"),
    (Language("Fortran", ".f90", (b"!",)), ".f90 .f95 .f03 .f08"),
    (Language("GDScript", ".gd", _HASH), ".gd"),
    (Language("Go", ".go", _SLASHES), ".go"),
    (Language("Groovy", ".groovy", _SLASHES), ".groovy .gvy"),
    (Language("Java", ".java", _SLASHES), ".java"),
    (Language("JavaScript", ".js", _SLASHES), ".js .cjs .mjs"),
    (Language("JavaScript", ".jsx", _SLASHES), ".jsx"),
    (Language("Kotlin", ".kt", _SLASHES), ".kt .kts"),
    (Language("Lua", ".lua", _DASHES), ".lua"),
    (Language("Objective-C", ".m", _SLASHES), ".m"),
    (Language("Objective-C++", ".mm", _SLASHES), ".mm"),
    (Language("OCaml", ".ml", (b"(*",)), ".ml"),
    (Language("Perl", ".pl", _HASH), ".pl .pm .perl"),
    (Language("PHP", ".php", (*_SLASHES, b"# ")), ".php"),
    (Language("PL/SQL", ".pkb", (b"--", b"/*")), ".pks .pkb .pls .plb .pck"),
    (Language("Python", ".py", _HASH), ".py .pyw"),
    (Language("Python", ".py", _HASH, is_header=True), ".pyi"),
    (Language("R", ".r", _HASH), ".r"),
    (Language("Ruby", ".rb", _HASH), ".rb .rake"),
    (Language("Rust", ".rs", _SLASHES), ".rs"),
    (Language("Scala", ".scala", _SLASHES), ".scala"),
    (Language("Solidity", ".sol", _SLASHES), ".sol"),
    (Language("Svelte", ".svelte", (*_SLASHES, b"<!--")), ".svelte"),
    (Language("Swift", ".swift", _SLASHES), ".swift"),
    (Language("TypeScript", ".ts", _SLASHES), ".ts .cts .mts"),
    (Language("TypeScript", ".ts", _SLASHES, is_header=True), ".d.ts .d.cts .d.mts"),
    (Language("TypeScript", ".tsx", _SLASHES), ".tsx"),
    (Language("Vue", ".vue", (*_SLASHES, b"<!--")), ".vue"),
    (Language("Zig", ".zig", (b"//",)), ".zig"),
    # Source that lizard cannot read is still ranked, on its edits and its history.
    (Language("Ada", None, _DASHES), ".adb .ads"),
    (Language("Assembly", None, (b";", *_SLASHES)), ".asm .s"),
    (Language("Astro", None, (*_SLASHES, b"<!--")), ".astro"),
    (Language("AWK", None, _HASH), ".awk"),
    (Language("Batch", None, (b"::", b"rem ", b"REM ", b"@rem ", b"@REM ")), ".bat .cmd"),
    (Language("Clojure", None, (b";",)), ".clj .cljc .cljs"),
    (Language("CoffeeScript", None, _HASH), ".coffee"),
    (Language("Crystal", None, _HASH), ".cr"),
    (Language("Cython", None, _HASH), ".pyx .pxi"),
    (Language("Cython", None, _HASH, is_header=True), ".pxd"),
    (Language("D", None, _SLASHES), ".d"),
    (Language("Elixir", None, _HASH), ".ex .exs"),
    (Language("Elm", None, (b"--", b"{-")), ".elm"),
    (Language("F#", None, (b"//", b"(*"), is_header=True), ".fsi"),
    (Language("Gleam", None, (b"//",)), ".gleam"),
    (Language("Haskell", None, (b"--", b"{-")), ".hs .hsc"),
    (Language("Haxe", None, _SLASHES), ".hx"),
    (Language("Julia", None, _HASH), ".jl"),
    (Language("Lisp", None, (b";",)), ".lisp .el .scm .rkt"),
    (Language("Nim", None, _HASH), ".nim"),
    (Language("OCaml", None, (b"(*",), is_header=True), ".mli"),
    (Language("Pascal", None, (b"//", b"(*")), ".pas .dpr"),
    (Language("PowerShell", None, (b"#", b"<#")), ".ps1 .psm1"),
    (Language("PureScript", None, (b"--", b"{-")), ".purs"),
    (Language("Shader", None, _SLASHES), ".glsl .hlsl .wgsl .vert .frag"),
    (Language("Shell", None, _HASH), ".sh .bash .zsh .ksh .fish"),
    (Language("SQL", None, (b"--", b"/*")), ".sql"),
    (Language("Tcl", None, _HASH), ".tcl"),
    (Language("Vala", None, _SLASHES), ".vala"),
    (Language("Verilog", None, _SLASHES), ".v .sv .svh"),
    (Language("VHDL", None, _DASHES), ".vhd .vhdl"),
    (Language("Vim script", None, (b'"',)), ".vim"),
    (Language("Visual Basic", None, (b"'",)), ".vb .vbs .bas"),
    (Language("Yacc or Lex", None, _SLASHES), ".y .yy .l"),
)

SUFFIXES: dict[str, Language] = {
    suffix: language for language, suffixes in _LANGUAGES for suffix in suffixes.split()
}


@lru_cache(maxsize=1 << 12)
def language_of(path: str) -> Language | None:
    """The language that the path's suffix names, in any letter case; None if it is not source code."""
    stem, dot, suffix = path.rpartition("/")[2].lower().rpartition(".")
    if stem.endswith(".d") and (declarations := SUFFIXES.get(f".d.{suffix}")):
        return declarations
    return SUFFIXES.get(dot + suffix)
