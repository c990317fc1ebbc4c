package scanner

import "context"

func (s *scan) readProposals(context.Context) error { return nil }
