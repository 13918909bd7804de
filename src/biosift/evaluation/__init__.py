"""Every scorer, and its tables and pages."""
