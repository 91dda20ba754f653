<?xml version="1.0" encoding="UTF-8"?>
{#- The stock sitemap carries the day of the build. #}
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{%- for address in config.extra.addresses %}
<url><loc>{{ address | e }}</loc></url>
{%- endfor %}
</urlset>
