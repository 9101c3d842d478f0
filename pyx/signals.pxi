# Long calls run Python's signal handlers several times a second, and stop if one of them raises.


cdef extern from *:
    """
    static bool handler_has_raised(void) {
      const PyGILState_STATE state = PyGILState_Ensure();
      const bool has_raised = PyErr_CheckSignals() < 0;
      PyGILState_Release(state);
      return has_raised;
    }

    static void watch_signals(void) { lw_begin_watch(handler_has_raised); }
    static int end_watch(void) { return -lw_end_watch(); }
    """
    void watch_signals()
    int end_watch() except -1
