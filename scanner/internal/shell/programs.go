package shell

// The programs that the checks for a download that is run have to know, in lower case.
var (
	// Shells take a script on their standard input, as the Interpreters do.
	Shells       = []string{"sh", "bash", "zsh", "dash", "ksh", "fish"}
	Interpreters = []string{"python", "node", "bun", "deno", "ruby", "perl", "php", "tsx"}
	PowerShells  = []string{"pwsh", "powershell"}
	// Fetchers print or save what an address gives.
	Fetchers = []string{"curl", "wget", "iwr", "irm", "invoke-webrequest", "invoke-restmethod"}
)
