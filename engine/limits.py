"""Every limit on input, in one place. Each is above what real projects have; past it, Limner skips and says so."""

MEGABYTE = 1 << 20

# Java source. The largest hand-written files of the JDK are under 1 MB.
MAX_FILE_BYTES = 2 * MEGABYTE
MAX_WORKSPACE_FILES = 200_000
MAX_FOLDER_DEPTH = 64
# Nested expressions and type arguments that are followed before a type is "unknown".
MAX_EXPRESSION_DEPTH = 48
MAX_TYPE_DEPTH = 16
# Generic signatures in class files, parent POMs and Gradle blocks.
MAX_NESTING = 100
# In a file of more lines than the first, a request sees only the methods that are near it, or named near it.
WHOLE_FILE_LINES, NEAR_LINES = 4_000, 1_200
MAX_HINT_CHARACTERS = 2_000

# Build files (pom.xml, build.gradle, version catalogs, .classpath).
MAX_BUILD_FILE_BYTES = 4 * MEGABYTE

# Jars and source archives. Sizes count what an entry expands to, whatever its header claims.
MAX_CLASS_FILE_BYTES = 16 * MEGABYTE
MAX_AAR_BYTES = 512 * MEGABYTE
MAX_ARCHIVE_ENTRIES = 500_000
MAX_ARCHIVE_BYTES = 4096 * MEGABYTE
# Unpacked size over packed size. Source code compresses 5 to 20 times.
MAX_ARCHIVE_EXPANSION = 200

# The compiler helper.
COMPILER_HEAP_MEGABYTES = 176
COMPILER_IDLE_SECONDS = 600
COMPILER_HUNG_SECONDS = 30
COMPILER_STALLED_SECONDS = 3.0

# The longest that a request may work before it answers with its best so far.
INVOKED_COMPLETION_SECONDS = 10.0
ACTION_SECONDS = 10.0
IMPLEMENT_SECONDS = 8.0
WRITER_SECONDS = 240.0
GAP_SECONDS = 3.0  # how long ghost text waits for the code under a comment
HOVER_SECONDS = 1.0
MENU_SECONDS = 0.04
# Work that overruns is answered for, with nothing, since Neovim shows no hover or menu until every server has answered.
HOVER_GIVE_UP_SECONDS = 3.0
MENU_GIVE_UP_SECONDS = 0.15
MAX_MESSAGE_BYTES = 256 * MEGABYTE

# The writer: the tokens of one answer, and how long its model stays loaded after the last.
MAX_WRITTEN_TOKENS = 384
WRITER_IDLE_SECONDS = 300

# Completion is silent on a longer line, which is generated or minified.
MAX_COMPLETED_LINE_CHARACTERS = 1_000
