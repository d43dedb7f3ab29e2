"""Whether a failure is a slip, and what to write instead. It can weaken a verdict, and never strengthens one."""
