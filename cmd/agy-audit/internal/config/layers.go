package config

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"github.com/spf13/viper"

	"agy-audit/internal/nearest"
)

const envPrefix = "AGY_AUDIT_"

var envSpelling = strings.NewReplacer("-", "_", ".", "_")

func envName(key string) string { return envPrefix + strings.ToUpper(envSpelling.Replace(key)) }

// layers ranks the sources of a setting: flags, variables, then config files from last to first.
//
// Viper holds each file's values as opaque leaves. That keeps their lines for
// messages, and keeps viper from lower-casing the keys within them.
type layers struct {
	viper    *viper.Viper
	flags    *pflag.FlagSet
	files    []*file
	problems *problems
}

func newLayers(flags *pflag.FlagSet, p *problems, files ...*file) layers {
	l := layers{viper: viper.New(), flags: flags, files: files, problems: p}
	_ = l.viper.BindPFlags(flags) // fails only for a nil flag
	for _, f := range files {
		for key, v := range f.keys {
			if key != "policies" && key != "limits" {
				l.add(key, v)
			}
		}
	}
	return l
}

// add puts a file's value above those added before it.
func (l layers) add(key string, v value) {
	if v.isSet() {
		l.viper.SetDefault(key, v)
	}
}

// get returns the strongest value of a key.
func (l layers) get(key string) value {
	v := value{name: envName(key), problems: l.problems}
	// With AutomaticEnv, a stray AGY_AUDIT_POLICIES would hide every key below "policies".
	l.viper.MustBindEnv(key, v.name)
	if l.flags.Changed(key) {
		v.name = "--" + key
	}
	if !l.viper.IsSet(key) {
		return v
	}
	switch found := l.viper.Get(key).(type) {
	case value:
		return found
	case []string:
		v.node = sequence(found)
	default:
		v.node = scalar(fmt.Sprint(found), 0)
	}
	return v
}

// all returns the items of a list that adds up: those of every file, then those of the flag or variable.
func (l layers) all(key string) []value {
	var items []value
	for _, f := range l.files {
		items = append(items, f.keys[key].list()...)
	}
	if strongest := l.get(key); strongest.file == nil {
		items = append(items, strongest.list()...)
	}
	return items
}

// refuseEmptyFlags keeps an unset shell variable from widening a scan, or dropping its policies, in silence.
// An empty --config or --baseline means none.
func refuseEmptyFlags(flags *pflag.FlagSet, p *problems) {
	for _, name := range []string{"home", "gemini-dir", "scope", "agent", "newer-than", "policy", "secret-rules", "format"} {
		flag := flags.Lookup(name)
		if flag == nil || !flag.Changed {
			continue
		}
		items := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			items = list.GetSlice()
		}
		if len(items) == 0 || slices.Contains(items, "") {
			value{name: "--" + name, problems: p}.failf("the value is empty")
		}
	}
}

// strayVariables warns of each variable that has our prefix and is none of the keys.
// It is no error, as a wrapper may use the prefix for ends of its own.
func strayVariables(keys []string) []string {
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = envName(key)
	}
	var warnings []string
	for _, variable := range slices.Sorted(slices.Values(os.Environ())) {
		if name, text, _ := strings.Cut(variable, "="); strings.HasPrefix(name, envPrefix) && text != "" && !slices.Contains(names, name) {
			warnings = append(warnings, fmt.Sprintf("%s is ignored, as it is no setting: the nearest is %s", name, nearest.Of(name, names)))
		}
	}
	return warnings
}
