package policies

import (
	"errors"
	"fmt"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"agy-audit/internal/nearest"
)

// detailLimit is the most bytes of source that an error quotes.
const detailLimit = 1000

// readable rewords OPA's parse and compile errors, one to a line, each from its file and line.
func readable(err error) error {
	list, ok := errors.AsType[ast.Errors](err)
	if !ok {
		return err
	}
	reworded := make([]error, len(list))
	for i, e := range list {
		reworded[i] = reword(e)
	}
	return errors.Join(reworded...)
}

func reword(e *ast.Error) error {
	if e.Location == nil {
		return e
	}
	if name, ok := strings.CutPrefix(e.Message, "undefined function "); ok && ast.BuiltinMap[name] != nil {
		return fmt.Errorf("%s: %s is not available: policies get no network, files, clock or environment", e.Location, name)
	}
	if detail, ok := e.Details.(*ast.RefErrInvalidDetail); ok && len(detail.OneOf) > 0 {
		fields := make([]string, len(detail.OneOf))
		for i, field := range detail.OneOf {
			fields[i] = unquoted(field)
		}
		if err := nearest.Check("field", unquoted(detail.Ref[detail.Pos].Value), fields); err != nil {
			return fmt.Errorf("%s: %w", e.Location, err)
		}
	}
	lines := []string{e.Message}
	if e.Details != nil && len(strings.Join(e.Details.Lines(), "")) <= detailLimit {
		lines = append(lines, e.Details.Lines()...)
	}
	return fmt.Errorf("%s: %s", e.Location, strings.Join(lines, "\n    "))
}

func unquoted(value ast.Value) string { return strings.Trim(value.String(), `"`) }
