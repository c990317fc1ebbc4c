# METADATA
# description: Look-ups and wording that several policies share.
package agy.lib

# A comprehension is built once. OPA would run a rule of the form files[path] again for each path looked up.
files := {file.path: file | some file in input.files}

agent_name := {agent.id: agent.name | some agent in input.agents}

always_on(file) if {
	some reading in file.readings
	reading.activation == "always"
}

# The keys of a fact that place a finding on a line.
span(fact) := object.filter(fact, {"line", "column", "end_column"})

# The text of the line that a fact is about.
line_of(fact) := split(files[fact.path].text, "\n")[fact.line - 1]

# "a", "a and b", "a, b and c".
series(items, _) := concat("", items) if count(items) < 2

series(items, conjunction) := $"{head} {conjunction} {last}" if {
	count(items) >= 2
	head := concat(", ", array.slice(items, 0, count(items) - 1))
	last := items[count(items) - 1]
}

# The first few of many: "a, b and 3 more".
some_of(items, most) := series(items, "and") if count(items) <= most

some_of(items, most) := series(shown, "and") if {
	count(items) > most
	shown := array.concat(array.slice(items, 0, most), [$"{count(items) - most} more"])
}

agent_names(ids) := series(sort({agent_name[id] | some id in ids}), "and")

plural(1, noun) := $"1 {noun}"

plural(n, noun) := $"{number(n)} {noun}s" if n != 1

# 24000 becomes "24,000".
number(n) := strings.reverse(concat(",", regex.find_n(`\d{1,3}`, strings.reverse($"{round(n)}"), -1)))
