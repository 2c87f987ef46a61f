/** An error in the edited file. Offsets count chars, and are negative when unknown. */
record Fault(String code, long position, long start, long end, String message) {}
