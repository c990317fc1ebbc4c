package scanner

import "context"

func (s *scan) checkReferences(context.Context) error { return nil }
