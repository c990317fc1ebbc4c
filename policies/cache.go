package policies

import (
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"
)

// mostCachedCalls bounds the results of functions on objects and arrays that are kept for one policy.
const mostCachedCalls = 2000

// boundedCache is OPA's cache of rules and function calls. Unbounded, it would keep every part of
// every message. On a scan that finds 10,000 secrets, the bound saves 15% of the CPU time and a fifth
// of the memory; BenchmarkEvaluate has that case. Should OPA change its keys, only speed would suffer.
type boundedCache struct {
	topdown.VirtualCache
	calls int
}

func (c *boundedCache) Put(key ast.Ref, value *ast.Term) {
	if slices.ContainsFunc(key, func(part *ast.Term) bool { return !ast.IsScalar(part.Value) && part != key[0] }) {
		if c.calls++; c.calls > mostCachedCalls {
			return
		}
	}
	c.VirtualCache.Put(key, value)
}
