# yaml-language-server: $schema=../schemas/flow.schema.json
name: Sign in through the form
steps:
  - navigate: /login
  - fill: { selector: "#email", value: "${email}" }
  - fill: { selector: "#password", value: "${password}" }
  - click: "#submit"
  - waitFor: .dashboard
