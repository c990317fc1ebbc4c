package finding

// Loosening is a policy that the settings switch off, or give a lower severity than its own.
type Loosening struct {
	Policy string   `json:"policy"`
	From   Severity `json:"from"`
	// To may be "off".
	To Severity `json:"to"`
	// Only is "repository" or "home" if the scan covered both, and this holds for one.
	Only string `json:"only,omitempty"`
}
