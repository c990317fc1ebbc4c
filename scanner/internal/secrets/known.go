package secrets

// HasKnownShape is true when the value itself shows whose key it is, whatever stands around it.
func (m Match) HasKnownShape() bool {
	return m.rule.vagueness() == 0 && (!m.rule.named || m.rule.prefixOf(m.Value) != "")
}
