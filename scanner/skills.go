package scanner

import "context"

func (s *scan) readSkills(context.Context) error { return nil }
