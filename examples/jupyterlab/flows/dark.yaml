name: The dark theme
variants: [desktop]
# The server keeps the theme for all workspaces, so this flow runs alone and puts it back.
tags: [serial]
steps:
  - include: { flow: _open.yaml, with: { workspace: dark } }
  - click: { role: menuitem, name: Settings, exact: true }
  - click: { text: Theme, exact: true }
  - click: { selector: '.lm-Menu-itemLabel:text-is("JupyterLab Dark")' }
  - waitFor: "body[data-jp-theme-light=false] #main"
  - waitFor: { selector: "#jupyterlab-splash", state: hidden }
  - ask: Is everything legible in the dark?
  - doubleClick: { selector: .jp-DirListing-item >> text=guide.md }
  - assert: { selector: .jp-FileEditor, contains: Count the }
  - ask: Is the editor legible in the dark?
  - click: { role: menuitem, name: Settings, exact: true }
  - click: { text: Theme, exact: true }
  - click: { selector: '.lm-Menu-itemLabel:text-is("JupyterLab Light")' }
  - waitFor: "body[data-jp-theme-light=true] #main"
