# yaml-language-server: $schema={{schemas}}/flow.schema.json
# A flow is a walkthrough with no code. `cabinet-verify flow compile flows/phone.yaml` shows it as Gherkin.
name: The home page on a phone
steps:
  - viewport: { width: 390, height: 844 }
  - navigate: /
  - id: page-rendered
    assert: { selector: "body, body *", visible: true }
  - ask:
      id: fits-a-phone
      question: Does the home page fit a phone, with nothing cut off?
