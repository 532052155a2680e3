# An agent that commits after approval. Its actions come from `sayso mcp import git`, so run that first.

agents:
  - name: committer
    description: Commits the work in a git repository.
    model: committer-model
    instructions: You commit finished work to the repository at the path ".". Write short, imperative messages.
    actions: [git_status, git_diff_unstaged, git_add, git_commit]
    requirePlanMode: true
    readBeforePlan: true
    planExecution: direct

models:
  # A stand-in that needs no key. A real one: {name: committer-model, provider: anthropic, model: NAME}
  - name: committer-model
    provider: scripted
    turns:
      - calls: [{name: git_status, arguments: {repo_path: .}}]
      - calls:
          - name: propose_plan
            arguments:
              title: Commit the release notes
              steps:
                - {summary: Stage the notes, capability: git_add, input: {repo_path: ., files: [NOTES.md]}}
                - summary: Commit them
                  capability: git_commit
                  input: {repo_path: ., message: Add the release notes}
                  dependsOn: ["1"]
      - text: That is all from me. I have changed nothing but what you approved.
