package agents

func init() {
	pitfallsOf[codexAgent.ID] = pitfalls{places: codexNames, homePlaces: []string{"AGENTS.md", "AGENTS.override.md", "skills/"}, wasRun: true}
}
