package scanner

import "context"

func (s *scan) readMemory(context.Context) error { return nil }
