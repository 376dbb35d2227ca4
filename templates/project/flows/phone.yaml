# A flow is a walkthrough with no code. `cabinet-verify flow compile flows/phone.yaml` shows it as Gherkin.
name: The home page on a phone
steps:
  - viewport: { width: 390, height: 844 }
  - navigate: /
  - assert:
      selector: "body:visible, body :visible"
      exists: true
    id: page-rendered
  - ask:
      id: fits-a-phone
      question: Does the home page fit a phone, with nothing cut off?
