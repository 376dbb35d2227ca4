# yaml-language-server: $schema=../schemas/flow.schema.json
name: A member searches the shelves
role: user
steps:
  # The demo's login is public. A real flow would say ${SHOP_PASSWORD}, and keep that in .env.local.
  - include:
      flow: _sign-in.yaml
      with: { email: ana@example.com, password: open-sesame }
  - id: "4.01"
    assert: { selector: .greeting, contains: Hello }
  - fill: { placeholder: Search the shelves, value: oil }
  - press: Enter
  - id: "4.02"
    description: only the olive oil is left
    assert: { role: rowheader, count: 1, equals: Olive oil, url: /items?q=oil }
  - ask:
      id: "4.03"
      question: Is it clear that the list is filtered?
      selector: main
