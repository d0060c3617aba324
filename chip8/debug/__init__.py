"""Debugger, profiler, play-tester, portability check and traces, with no terminal or window."""
