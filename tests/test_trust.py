"""The Trust page, in a real browser and a real shell."""

from playwright.sync_api import expect


def test_a_seal_and_a_receipt_in_the_browser(page, address, demo):
    page.goto(f"{address}rounds/1/")
    page.click("#seal button")
    expect(page.locator("#seal output")).to_have_text("It matches the seal.")
    page.fill("[name=preimage]", page.input_value("[name=preimage]").replace("62%", "58%"))
    page.click("#seal button")
    expect(page.locator("#seal output")).to_contain_text("does not match")
    page.goto(f"{address}trust/")
    receipt = (demo.root / "build/site/predictions/footbridge/resolution.json").read_bytes()
    for content, verdict in (
        (receipt, "Intact"),
        (receipt.replace(b"refuted", b"confirmed"), "TAMPERED"),
        (b"{", "not a receipt"),
    ):
        page.set_input_files(
            "[type=file]", {"name": f"{verdict}.json", "mimeType": "application/json", "buffer": content}
        )
        expect(page.locator("#receipt output")).to_contain_text(verdict)
