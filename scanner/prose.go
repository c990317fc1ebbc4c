package scanner

import "context"

func (s *scan) readProse(context.Context) error { return nil }
