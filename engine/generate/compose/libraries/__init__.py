"""Rules for well-known libraries. Each applies only where its library is on the module's classpath."""
