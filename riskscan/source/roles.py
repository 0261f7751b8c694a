"""Telling production source from tests, vendored code, generated code and documentation.

Skipping a production file is the worse mistake, so each rule is a firm convention of some ecosystem.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from riskscan.errors import RiskscanError
from riskscan.source.cpu_limit import OutOfTime, cpu_limit
from riskscan.source.languages import language_of

TEST = "test"
VENDORED = "vendored"
GENERATED = "generated"
DOCUMENTATION = "documentation"
NOT_SOURCE = "not source code"
EXCLUDED = "excluded by settings"

_SECONDS_PER_PATH = 2.0

# Below a JVM source root, folders are package names and say nothing about a file's role.
_PACKAGE_FOLDERS = re.compile(r"(?:^|(?<=/))(?:src/\w*[mM]ain/|(?:com|org)/).*")
_PACKAGED_SUFFIXES = (".java", ".kt", ".scala", ".groovy", ".clj")

NEVER_PRODUCTION = (
    *("tests/", "test/", "__tests__/", "vendor/", *(f"!*{suffix}" for suffix in _PACKAGED_SUFFIXES)),
    *("/tests/", "/test/", "/testing/", "/t/", "/vendor/", "/docs/", "/doc/", "*_test.go"),
)
"""The bulkiest of what the rules below skip, written as in .gitignore, so that git can be spared from diffing it."""

_VENDORED_FOLDER = re.compile(
    r"""^deps/[^/]+/ | (?:^|/) (?:
        node_modules | bower_components | jspm_packages | site-packages | \.yarn | \.?venv/lib
        | _?vendor | _?vendored | (?:third|3rd)[-_]?party | Godeps | Pods | Carthage
    )/""",
    re.VERBOSE,
)
_TEST_FOLDER = re.compile(
    r"""^ (?: t | testing | features/step_definitions )/ | (?:^|/) (?:
        [Tt]ests? | __tests?__ | __mocks__ | __fixtures__ | __snapshots__ | e2e | cypress
        | test[-_]?(?:data|suite|cases|fixtures) | [^/]+[-_.][Tt]ests | tests[-_][^/]+
        | (?:unit|integration|functional|acceptance|e2e|smoke)[-_]?tests?
        | [^/]*[a-zI]Tests | [^/]+\.(?:Unit|Integration)?Test | src/(?:\w+Test|testFixtures|it)
    )/""",
    re.VERBOSE,
)
_TEST_NAME = re.compile(
    r"""(?: test_.+\.(?:py|rb|c|cc|cpp|lua|sh) | test[-_].+\.[rR] | conftest\.py | tests\.(?:py|rs)
        | .+_(?:unit)?tests?\.\w+ | .+_spec\.(?:rb|lua|cr) | .+_SUITE\.erl
        | .+\.(?:test|spec|test-d|e2e|e2e-spec|cy)\.[cm]?[jt]sx? | .+\.t\.sol
    )""",
    re.VERBOSE,
)
# `ABTest.java` under src/main is production code; these names count only outside such a root.
_TEST_CLASS = re.compile(r".*[a-z0-9]Tests?\.(?:java|kt|scala|groovy|cs|fs|vb|php|swift|m|mm)")
_MAIN_ROOT = re.compile(r"(?:^|/)src/\w*[mM]ain/")
_SPEC_FILE = re.compile(r"(?:^|/)spec/.*(?:\.rb|\.cr|[sS]pec\.\w+)$")

_GENERATED_FOLDER = re.compile(r"^dist/|(?:^|/)(?:__generated__|generated|generated-sources)/")
_GENERATED_NAME = re.compile(
    r"""(?: .+[.-]min\.[cm]?js | .+\.bundle\.js | .+\.pb(?:\.\w+)?\.\w+ | .+_pb2(?:_grpc)?\.pyi?
        | .+_pb\.(?:js|d\.ts|ts|rb) | .+[._]generated\.\w+ | zz_generated.+ | .+\.(?:gen|autogen)\.\w+
        | .+\.(?:g|freezed)\.dart | .+\.(?:g|[dD]esigner)\.(?:cs|vb) | .+\.tab\.[ch] | lex\.yy\.c
        | gradlew\.bat | mvnw\.cmd | \.pnp\..+
    )""",
    re.VERBOSE,
)

_DOCS_FOLDER = re.compile(r"^(?:[^/]+/)?(?:docs|Documentation)/|^(?:[dD]ocs?|documentation)/")
_SOURCE_ROOTS = ("src/", "lib/", "app/", "pkg/", "internal/", "cmd/")
_PROSE_NAME = re.compile(
    r""".+\.(?:md|mdx|markdown|rst|adoc|asciidoc|rdoc|pod|texi|tex|textile)
    | (?!cmakelists|.*requirements|constraints).+\.txt
    | (?:readme|changelog|changes|news|license|licence|copying|notice|authors|contributors|thanks|todo)""",
    re.VERBOSE | re.IGNORECASE,
)


class Roles:
    """Says why a path is not ranked. `exclude` beats `include`, which beats every built-in rule."""

    def __init__(self, include: Sequence[str] = (), exclude: Sequence[str] = ()) -> None:
        self._included = _matcher("include", include)
        self._excluded = _matcher("exclude", exclude)
        self._reasons: dict[str, str | None] = {}

    def is_included(self, path: str) -> bool:
        """Whether the user's `include` names the path."""
        return self._included(path)

    def skip_reason(self, path: str) -> str | None:
        """None for production source, else one of this module's constants."""
        if path not in self._reasons:
            self._reasons[path] = self._find_reason(path)
        return self._reasons[path]

    def _find_reason(self, path: str) -> str | None:
        if self._excluded(path):
            return EXCLUDED
        return None if self._included(path) else _conventional_role(path)


def _matcher(setting: str, patterns: Sequence[str]) -> Callable[[str], bool]:
    if not patterns:
        return lambda path: False
    from pathspec import GitIgnoreSpec

    try:
        spec = GitIgnoreSpec.from_lines(patterns)
    except (ValueError, re.error) as error:
        raise RiskscanError(
            f"The setting '{setting}' has a bad pattern ({error}); write it as in .gitignore."
        ) from error

    def matches(path: str) -> bool:
        try:
            with cpu_limit(_SECONDS_PER_PATH):
                return spec.match_file(path)
        except OutOfTime:
            raise RiskscanError(
                f"A pattern of '{setting}' took too long on the path {path[:40]}...; write it with fewer stars."
            ) from None

    return matches


@lru_cache(maxsize=1 << 14)  # a worker makes new `Roles` for each task
def _conventional_role(path: str) -> str | None:
    name = path.rpartition("/")[2]
    folders = path.removesuffix(name)
    if name.endswith(_PACKAGED_SUFFIXES):
        folders = _PACKAGE_FOLDERS.sub("", folders)
    if _VENDORED_FOLDER.search(folders):
        return VENDORED
    if _TEST_FOLDER.search(folders) or _TEST_NAME.fullmatch(name) or _SPEC_FILE.search(path):
        return TEST
    if _TEST_CLASS.fullmatch(name) and not _MAIN_ROOT.search(path):
        return TEST
    if _GENERATED_FOLDER.search(folders) or _GENERATED_NAME.fullmatch(name):
        return GENERATED
    if _DOCS_FOLDER.match(folders) and not folders.startswith(_SOURCE_ROOTS):
        return DOCUMENTATION
    if language_of(name):
        return None
    return DOCUMENTATION if _PROSE_NAME.fullmatch(name) else NOT_SOURCE


_HEADER_BYTES = 2048
_HEADER_COMMENTS = re.compile(
    rb"""(?: \s+ | \xef\xbb\xbf | <\?php | /\*.*?(?:\*/|\Z) | \(\*.*?(?:\*\)|\Z) | <!--.*?(?:-->|\Z)
        | \"\"\".*?(?:\"\"\"|\Z) | (?://|\#|--|;|%|!)[^\n]* | ['"]use\ strict['"];?
        | package\ [\w.]+;? | import\ [\w.* ]+;
    )*+""",
    re.VERBOSE | re.DOTALL,
)
_GENERATED_MARKER = re.compile(
    rb"""^[^\w\n'`]* (?: (?:warning|note|do\ not\ (?:edit|modify)[\w ]{0,30}) [^\w\n]+ )? (?:
        (?<=@)generated\b | (?<=<)auto-?generated\b
        | code\ generated\ .*do\ not\ (?:edit|modify)
        | (?:this\ (?:\w+\ )?(?:file|code|class|module|header)\ (?:is|was|has\ been)\ )
          (?:auto(?:matically)?[- ]?|machine[- ])?generated\b
        | (?:auto(?:matically)?[- ]?|machine[- ])generated\ (?:by|from|file|code)\b
        | (?:auto(?:matically)?[- ]?)?generated\ .*do\ not\ (?:edit|modify)
        | generated\ (?:by\ (?:cython|the\ protocol\ buffer)|from\ .*\ by\ antlr)
        | a\ bison\ parser,\ made\ by
    )""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)


def looks_generated(content: bytes) -> bool:
    """Whether the comments that open the file say that a program wrote it."""
    header = _HEADER_COMMENTS.match(content, 0, _HEADER_BYTES)
    return bool(header and _GENERATED_MARKER.search(header[0]))
