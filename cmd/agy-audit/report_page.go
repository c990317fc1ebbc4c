package main

import (
	"io"
	"slices"

	"agy-audit/report"
)

// scanFormats are a scan's own formats, and the page of the cleanup report.
var scanFormats = append(slices.Clone(report.ScanFormats), "html")

// scanWithPage is a scan that can be written in any of scanFormats.
type scanWithPage struct {
	report.Scan
	job *job
}

func (j *job) withPage(result report.Scan) document { return scanWithPage{result, j} }

func (s scanWithPage) Write(w io.Writer, format string, t report.Terminal) error {
	if format != "html" {
		return s.Scan.Write(w, format, t)
	}
	assembled, err := s.job.assemble(s.Scan, "")
	if err != nil {
		return err
	}
	return report.Cleanup{Report: assembled}.Write(w, format, t)
}
