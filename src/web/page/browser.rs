//! Small things that the browser does for the page: timers, downloads, the clipboard, a picture.

use std::time::Duration;

use js_sys::{Array, Promise};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, BlobPropertyBag, CanvasRenderingContext2d, CssStyleSheet, HtmlAnchorElement, HtmlCanvasElement,
    HtmlImageElement, HtmlScriptElement, Url,
};

/// A slide's picture is drawn at twice its size, which is 1920 pixels across.
const PNG_SCALE: u32 = 2;

/// With no time, it only lets the browser do what is waiting.
pub async fn pause(milliseconds: i32) {
    let timer = Promise::new(&mut |resolve, _| {
        window()
            .set_timeout_with_callback_and_timeout_and_arguments_0(&resolve, milliseconds)
            .ok();
    });
    JsFuture::from(timer).await.ok();
}

/// The address of a file that was built with the page, in the folder that is named after their content.
pub fn asset(name: &str) -> String {
    let script = document()
        .get_element_by_id("boot")
        .map(|script| script.unchecked_into::<HtmlScriptElement>().src());
    script.unwrap_or_default().replace("boot.js", name)
}

/// `content` is text, bytes or another blob.
pub fn blob(content: &JsValue, media_type: &str) -> Result<Blob, JsValue> {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    Blob::new_with_blob_sequence_and_options(&Array::of1(content), &options)
}

pub fn download(name: &str, content: &Blob) -> Result<(), JsValue> {
    let anchor = document().create_element("a")?.unchecked_into::<HtmlAnchorElement>();
    let url = Url::create_object_url_with_blob(content)?;
    anchor.set_href(&url);
    anchor.set_download(name);
    anchor.click();
    set_timeout(move || _ = Url::revoke_object_url(&url), Duration::from_secs(60));
    Ok(())
}

/// Returns whether the browser allowed it.
pub async fn copy(text: &str) -> bool {
    window().is_secure_context()
        && JsFuture::from(window().navigator().clipboard().write_text(text))
            .await
            .is_ok()
}

pub async fn png(svg: &JsValue) -> Result<Blob, JsValue> {
    let image = HtmlImageElement::new()?;
    image.set_src(&Url::create_object_url_with_blob(&blob(svg, "image/svg+xml")?)?);
    JsFuture::from(image.decode()).await?;
    let (width, height) = (image.width() * PNG_SCALE, image.height() * PNG_SCALE);
    let canvas = document()
        .create_element("canvas")?
        .unchecked_into::<HtmlCanvasElement>();
    canvas.set_width(width);
    canvas.set_height(height);
    let context: CanvasRenderingContext2d = canvas.get_context("2d")?.ok_or("no canvas")?.unchecked_into();
    context.draw_image_with_html_image_element_and_dw_and_dh(&image, 0.0, 0.0, width.into(), height.into())?;
    JsFuture::from(Promise::new(&mut |resolve, _| _ = canvas.to_blob(&resolve)))
        .await?
        .dyn_into()
}

/// The page's own, for an export that looks the same.
pub fn style_rules() -> String {
    let sheet = document()
        .style_sheets()
        .get(0)
        .map(JsCast::unchecked_into::<CssStyleSheet>);
    let Some(rules) = sheet.and_then(|sheet| sheet.css_rules().ok()) else {
        return String::new();
    };
    (0..rules.length())
        .filter_map(|at| rules.get(at))
        .map(|rule| rule.css_text())
        .collect()
}

/// From here on, neither the page nor any worker that it starts can reach another origin.
pub fn close_network() {
    const ID: &str = "closed-network";
    if document().get_element_by_id(ID).is_none()
        && let (Ok(policy), Some(head)) = (document().create_element("meta"), document().head())
    {
        policy.set_id(ID);
        policy.set_attribute("http-equiv", "Content-Security-Policy").ok();
        policy.set_attribute("content", "connect-src 'self'").ok();
        head.append_child(&policy).ok();
    }
}
