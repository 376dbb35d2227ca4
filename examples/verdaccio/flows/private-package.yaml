# yaml-language-server: $schema=../../../schemas/flow.schema.json
name: A member opens a private package
role: user
steps:
  - navigate: /
  - waitFor: { role: link, name: demo-alpha, exact: true }
  - id: "3.01"
    description: a visitor does not see the private package
    assert: { role: link, name: "@private/secret", exact: true, exists: false }

  # The login that app/seed.ts creates. The password is a variable, which keeps it out of the ledger.
  - click: { testId: header--button-login }
  - fill: { selector: "#login--dialog-username", value: alice }
  - fill: { selector: "#login--dialog-password", value: "${CABINET_VERIFY_USER_PASSWORD}" }
  - click: { testId: login-dialog-form-login-button }

  - click: { role: link, name: "@private/secret", exact: true }
    timeout: 30s
  - id: "3.02"
    description: its page opens
    assert: { testId: readme, visible: true, url: { contains: /detail/@private/secret } }
    timeout: 30s
  - ask:
      id: "3.03"
      question: Can you tell which package this is, and how to install it?
