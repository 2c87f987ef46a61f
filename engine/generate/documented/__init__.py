"""Methods found by what their Javadoc says: the JDK's from src.zip, and a library's from its sources jar."""
