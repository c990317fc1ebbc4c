# METADATA
# description: The agents' events, tools and models. Agents add names, so an unknown one is a warning at most.
package agy.lib.names

# Claude Code 2.1.358, Codex 0.177.3 and Gemini CLI 0.72.0 as installed on 2026-12-29.
# Antigravity, Copilot and Cursor by their docs of October and November 2026.
events := {agent: _set(words) | some agent, words in {
	"antigravity": "SessionStart PreInvocation PreToolUse PostToolUse PostInvocation Stop",
	"claude": `PreToolUse PostToolUse PostToolUseFailure PostToolBatch Notification UserPromptSubmit UserPromptExpansion
		SessionStart SessionEnd Stop StopFailure Interrupt SubagentStart SubagentStop PreCompact PostCompact
		PreModelSwitch PostModelSwitch PermissionRequest PermissionDenied Setup TeammateIdle TaskCreated TaskCompleted
		Elicitation ElicitationResult ConfigChange WorktreeCreate WorktreeRemove InstructionsLoaded CwdChanged
		FileChanged DirectoryAdded MessageDisplay`,
	"codex": `PreToolUse PermissionRequest PostToolUse PreCompact PostCompact SessionStart SessionEnd UserPromptSubmit
		SubagentStart SubagentStop Stop Interrupt PreModelRequest`,
	"gemini": `BeforeTool AfterTool BeforeAgent AfterAgent Notification SessionStart SessionEnd PreCompress BeforeModel
		AfterModel BeforeToolSelection`,
	"cursor": `sessionStart sessionEnd preToolUse postToolUse postToolUseFailure subagentStart subagentStop
		beforeShellExecution afterShellExecution beforeMCPExecution afterMCPExecution beforeReadFile afterFileEdit
		beforeSubmitPrompt afterAgentResponse afterAgentThought preCompact stop beforeTabFileRead afterTabFileEdit
		workspaceOpen`,
	"copilot": `sessionStart sessionEnd userPromptSubmitted userPromptTransformed userPromptSubmit preToolUse postToolUse
		postToolUseFailure errorOccurred agentStop stop subagentStart subagentStop preCompact permissionRequest
		notification`,
}}

# These take an event's name in any case.
any_case := {"antigravity", "copilot"}

tools := {agent: _set(words) | some agent, words in {
	"antigravity": `view_file view_file_outline view_code_item list_dir find_by_name grep_search write_to_file
		replace_file_content multi_replace_file_content run_command send_command_input command_status read_url_content
		search_web browser_subagent generate_image ask_question invoke_subagent define_subagent manage_subagents
		send_message manage_task schedule list_resources read_resource`,
	"claude": `Agent Artifact AskUserQuestion Bash BashOutput CronCreate CronDelete CronList Edit EnterPlanMode
		EnterWorktree ExitPlanMode ExitWorktree Glob Grep KillShell ListAgents ListMcpResourcesTool LSP Monitor
		NotebookEdit PowerShell PushNotification Read ReadMcpResourceTool RemoteTrigger ScheduleWakeup SendMessage Skill
		Task TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate TodoWrite ToolSearch WebFetch WebSearch Workflow
		Write`,
	"gemini": `activate_skill ask_user complete_task enter_plan_mode exit_plan_mode get_internal_docs glob
		google_web_search grep_search invoke_agent list_directory list_mcp_resources read_file read_many_files
		read_mcp_resource replace run_shell_command search_file_content tracker_add_dependency tracker_create_task
		tracker_get_task tracker_list_tasks tracker_update_task tracker_visualize update_topic web_fetch write_file
		write_todos`,
}}

models := {"antigravity": _set("inherit flash flash_lite pro"), "claude": _set("inherit haiku sonnet opus fable")}

antigravity_actions := _set("command read_file write_file read_url execute_url download_url mcp unsandboxed")

claude_modes := _set("acceptEdits auto bypassPermissions default dontAsk manual plan")

claude_hook_types := _set("command prompt agent http mcp_tool")

gemini_subagent_keys := _set(`kind name description display_name tools mcp_servers model temperature max_turns
	timeout_mins`)

_set(words) := {word | some word in regex.split(`\s+`, words)}

is_event(agent, event) if event in events[agent]

is_event(agent, event) if {
	agent in any_case
	some known in events[agent]
	lower(known) == lower(event)
}
