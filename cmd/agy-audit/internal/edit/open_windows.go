package edit

// IsLocked need not tell on Windows, which refuses to remove an open database.
func IsLocked(string) bool { return false }
