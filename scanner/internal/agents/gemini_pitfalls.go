package agents

func init() {
	pitfallsOf[geminiAgent.ID] = pitfalls{places: []string{"GEMINI.md", ".gemini/skills/"}, homePlaces: []string{"GEMINI.md", "skills/"}, wasRun: true}
}
