"""From a program to Java that reads as a person would write it."""
