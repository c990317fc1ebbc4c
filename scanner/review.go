package scanner

import (
	"context"
	"fmt"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/gather/conversations"
	"agy-audit/scanner/internal/gather/loading"
	"agy-audit/scanner/internal/gather/proposals"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/secrets"
)

// planReview narrows a review's plan to its proposal. What it reads to find that one is no part of the scan.
func (s *Session) planReview(ctx context.Context, plan memory.Plan, options Options, tree *memory.Tree, masker *secrets.Masker) (memory.Plan, error) {
	store, nothing := memory.NewStore(plan, masker, &s.derived), plan
	// A review without a proposal names one that is not there, so that it judges no other file.
	nothing.Only, nothing.Named = memory.ProposalName, memory.NamedFile{}
	if options.ReviewFile == "" {
		loading.OpenProposals(store, tree)
		listing := conversations.Options{Here: options.Here, NewerThan: options.NewerThan, SkipBodies: true}
		conversations.Read(ctx, conversations.Request{Options: listing, Plan: plan, Store: store, Masker: masker})
		loading.OpenOnly(plan, store)
		found := proposals.NewestFirst(plan, store.Documents())
		if len(found) == 0 {
			return nothing, nil
		}
		plan.Only = found[0].Disk
		return plan, checkReviewable(found[0])
	}
	_, file, err := locate(plan.Source, options.ReviewFile)
	if err != nil {
		return plan, err
	}
	if file == "" {
		return plan, fmt.Errorf("cannot review %s: it is a folder, not a proposal", options.ReviewFile)
	}
	named := memory.NamedFile{Path: file, Scope: facts.ScopeHistory, Kind: facts.KindProposal}
	if memory.IsBelow(plan.Root, file) && !memory.IsBelow(plan.Gemini, file) {
		named.Scope = facts.ScopeWorkspace
	}
	if !plan.Covers(named.Scope) {
		return nothing, nil
	}
	doc := store.Open(named.Path, named.Scope, named.Kind)
	if doc == nil {
		return plan, fmt.Errorf("cannot review %s: the settings exclude it", options.ReviewFile)
	}
	return plan.Judging(named), checkReviewable(doc)
}

func checkReviewable(doc *memory.Document) error {
	if doc.Problem != nil {
		return fmt.Errorf("cannot review %s: %s", doc.Path, doc.Problem.Detail)
	}
	return nil
}
