# Copier renders the skills, the configuration, and .claude/memtoad/fragments.txt.
# The installer writes the engine, and it alone touches files that the user owns: `copier update`
# resets or deletes a rendered file that git ignores or that a later version drops, so the diary
# and CLAUDE.md are never rendered.
_min_copier_version: "9.19.1"
_subdirectory: template
_exclude:
  - /refusal # refusal.jinja is included below, and is no file of the project
  - /parts # of fragments.txt
  - __pycache__ # _subdirectory turns the default excludes off
  - "*.py[co]"

# Commands are lists, so that no shell sees the user's text.
_tasks:
  # An update also runs tasks in two temporary folders, and would take their output for template
  # content. So this runs on copy only, and the migrations at the end do the same work on update.
  - command: ["{{ _copier_python }}", -IB, &installer "{{ _copier_conf.src_path }}/memtoad_tools/installer/copier_task.py",
              copy, "{{ _copier_conf.answers_file }}", "{{ refusal }}"]
    when: "{{ _copier_operation == 'copy' }}"

# `fileglob` is the only way to look at the project, and its path may hold glob characters.
project_glob:
  when: false
  default: "{{ _copier_conf.dst_path | string | regex_replace('[*?[]', '[\\\\g<0>]') }}"

# Copier would overwrite another template's answers. Only ours have `installed_skills`.
foreign_answers:
  type: bool
  when: false
  default: "{{ installed_skills is not defined and (project_glob ~ '/' ~ _copier_conf.answers_file) | fileglob | length > 0 }}"

project_name:
  type: str
  help: Project name, for the title of the session file
  default: "{{ _folder_name }}"
  ask: "{{ not foreign_answers }}"

gitignore_mode:
  type: str
  help: What should git track?
  default: hybrid
  ask: "{{ not foreign_answers }}"
  choices:
    "hybrid: decisions and lessons; session notes stay on each machine (suits a team)": hybrid
    "shared: the whole diary (suits one person)": shared
    "private: none of Memtoad's files; only .gitignore names them, and you can decline that": private

leave_no_trace:
  type: bool
  help: Leave .gitignore alone too, so that teammates see nothing? (the rules stay in this clone)
  default: false
  ask: "{{ gitignore_mode == 'private' and not foreign_answers }}"

more_options:
  type: bool
  help: More options? (diary folder, agents, components, gate, recall, permissions, git hook, MCP server, AGENTS.md)
  default: false
  ask: "{{ not foreign_answers }}"

# These use `ask`, not `when`: an answer hidden by `when` is forgotten, even one given with -d.
components:
  type: yaml
  help: Folders that get a block in their own CLAUDE.md, such as [api, web/app]
  default: []
  ask: &more "{{ more_options }}"

# Jinja cannot read the project's build files. So the installer chooses for an empty answer, and
# writes its choice into the answers file and config.json, the only two that hold the folder.
diary_dir:
  type: str
  help: Folder of the diary (if empty, diary, or docs/diary where that would disturb the project)
  default: ""
  ask: *more

# Copier's `multiselect` would meet `-d agents=claude,codex`, or a misspelt name, with a traceback.
agents:
  type: yaml
  help: Which agents work here? (claude, codex, gemini, copilot, opencode)
  default: [claude]
  ask: *more

commit_gate:
  type: str
  help: What happens when the agent commits code without a diary update?
  default: deny
  ask: *more
  choices:
    "deny: the commit is refused": deny
    "warn: it goes through with a reminder": warn
    "off: nothing": "off"

extra_docs:
  type: yaml
  help: More paths that count as documentation, such as [docs/, "*.rst"]
  default: []
  ask: *more

recall:
  type: str
  help: When should memory reach the agent?
  default: full
  ask: *more
  choices:
    "full: at the start, and when a prompt or a file calls for it": full
    "briefing: only at the start of a session": briefing
    "off: only when asked": "off"

briefing_limit:
  type: int
  help: How many characters may the briefing take to name every entry? (2000 to 60000)
  default: 60000
  ask: *more

allow_reads:
  type: bool
  help: Let the agent read the diary, and add a note, without a permission prompt?
  default: true
  ask: *more

delivery:
  type: str
  help: Where do the skills, hooks and engine live?
  default: project
  ask: *more
  choices:
    "project: copied into .claude/, so that every clone has them": project
    "plugin: in the Memtoad plugin, which each person installs": plugin

hook_shell:
  type: str
  help: Which shell runs the agent's hooks?
  default: sh
  ask: *more
  choices:
    "sh: Linux, macOS, and Windows with Git Bash": sh
    "powershell: Gemini CLI on Windows, or Claude Code without Git Bash": powershell

git_hook:
  type: bool
  help: Apply the gate to your own commits too, with a git hook?
  default: false
  ask: *more

checkpoint_reminder:
  type: bool
  help: Remind the agent to checkpoint after 30 minutes of unrecorded work?
  default: false
  ask: *more

mcp_server:
  type: bool
  help: Register the MCP server in .mcp.json? (needs the installed memtoad command)
  default: false
  ask: *more

agents_md:
  type: bool
  help: Put the block in AGENTS.md too, for other agents?
  default: false
  ask: *more

memory_tidy:
  type: bool
  help: Add the /memory-tidy skill, for Claude Code's own MEMORY.md?
  default: false
  ask: *more

# Nothing below is asked.

# Lists also arrive as `-d components=api,web`, and folders as `./api/`.
folders:
  type: json
  when: false
  default: >-
    {% set given = components if components is sequence and components is not string
    else (components or '') | string | regex_findall('[^,]+') %}
    {{ given | map('string') | map('trim') | map('replace', '\\', '/')
    | map('regex_replace', '(?<![^/])\\.(/+|$)|(?<=/)/+', '') | map('regex_replace', '(?<=.)/$', '')
    | select | unique(case_sensitive=true) | list | to_json }}

# The hosts of memtoad/hosts/, each with the name that the block calls it by.
agent_titles:
  type: json
  when: false
  default: >-
    {% set titles = {'claude': 'Claude Code', 'codex': 'Codex', 'gemini': 'Gemini CLI',
    'copilot': 'Copilot CLI', 'opencode': 'OpenCode'} %}{{ titles | to_json }}

agent_names:
  type: json
  when: false
  default: >-
    {{ (agents or '') | string | lower | regex_findall('[\\w-]+') | unique | list | to_json }}

# The answer without a leading `./` or a closing slash.
diary_folder:
  type: str
  when: false
  default: "{{ diary_dir | trim | replace('\\\\', '/') | regex_replace('^(\\\\./)+(?=.)|(?<=.)/+$', '') }}"

# The skills, straight from their one source. `fileglob` has no `**`.
skill_files:
  type: json
  when: false
  default: >-
    {% set root = _copier_conf.src_path | string %}
    {% set skills = (root | regex_replace('[*?[]', '[\\g<0>]')) ~ '/skills/*/*' %}
    {% set found = skills | fileglob + (skills ~ '/*') | fileglob if delivery == 'project' else [] %}
    {{ found | map('relpath', root) | map('replace', '\\', '/') | sort | to_json }}

# A skill or command that is there, and that we did not install, is the user's.
taken_names:
  type: json
  when: false
  default: >-
    {% set found = [] %}
    {% for name in skill_files | join(' ') | regex_findall('skills/([^/]+)/SKILL.md')
    if name not in installed_skills | default([]) and (memory_tidy or name != 'memory-tidy') and
    (project_glob ~ '/.claude/skills/' ~ name ~ '/*') | fileglob + (project_glob ~ '/.claude/commands/' ~ name ~ '.md') | fileglob %}
    {% set _ = found.append(name) %}{% endfor %}
    {{ found | to_json }}

# An update renders into empty folders too, where no skill can be seen, so this has to be a
# recorded answer. In the project, the validator makes Copier drop one that is out of date.
kept_skills:
  type: yaml
  ask: false
  default: "{{ taken_names | to_json }}"
  validator: >-
    {% if kept_skills != taken_names and (project_glob ~ '/.claude/memtoad/config.json') | fileglob %}
    it is worked out from .claude/skills/, and cannot be set{% endif %}

# Each skill gets a copy of skills/.prettierrc, since the folder above it is the user's.
shipped:
  type: json
  when: false
  default: >-
    {% set left_out = kept_skills + ([] if memory_tidy else ['memory-tidy']) %}
    {% set found = [] %}
    {% for path in skill_files if path.split('/')[1] not in left_out %}
    {% set _ = found.append(path) %}
    {% set _ = found.append(path | replace('SKILL.md', '.prettierrc')) if path.endswith('/SKILL.md') %}{% endfor %}
    {{ found | to_json }}

# With a refusal nothing is rendered, and the installer prints it. A validator would show a traceback.
refusal:
  type: str
  when: false
  default: &refusal "{% include 'template/refusal.jinja' %}"

# An update would delete whatever a refusal leaves unrendered. For one that `check` could not foresee,
# a failed lookup stops Copier before it writes, and is the one error that it prints without a
# traceback. The wizard's preview, which excludes every file, reads `refusal` itself.
update_stop:
  when: false
  default: >-
    {% if refusal and installed_skills is defined and '*' not in _copier_conf.exclude %}
    {{ {}['Memtoad stopped, and changed nothing: ' ~ refusal].stop }}{% endif %}

_migrations:
  # Without a version, a migration runs on every update, once, in the project. The template is then
  # a temporary clone, so the first step may leave its bytecode there for the second.
  - command: ["{{ _copier_python }}", -I, *installer, check, "{{ _copier_conf.answers_file }}", *refusal]
    when: "{{ _stage == 'before' }}"
  - command: ["{{ _copier_python }}", -I, *installer, update, "{{ _copier_conf.answers_file }}", "{{ refusal }}"]
