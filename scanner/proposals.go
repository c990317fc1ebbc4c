package scanner

import "context"

// ProposalOptions narrow a scan to one /learn proposal.
type ProposalOptions struct {
	// Review judges one proposal alone, whatever its age: ReviewFile, or else the newest.
	Review bool
	// ReviewFile may have any name and lie anywhere.
	ReviewFile string
}

func (s *scan) readProposals(context.Context) error { return nil }
