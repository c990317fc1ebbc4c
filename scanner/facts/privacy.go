package facts

// Privacy is where secrets and personal data were seen, never their values.
type Privacy struct{}
