package facts

// Skills is what interactive skills ask and save.
type Skills struct{}
